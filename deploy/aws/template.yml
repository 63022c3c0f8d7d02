AWSTemplateFormatVersion: "2010-09-09"
Description: A queue of a bucket's events, and the least rights that Penstock needs to load its files. See docs/how-to/load-from-s3.md.

Parameters:
  BucketName:
    Type: String
    Description: The bucket in which files land. It is in this stack's region and account.
    AllowedPattern: "[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]"
  Events:
    Type: String
    Description: >-
      NewBucket creates the bucket. The others are for one that exists, and say how its events reach the queue:
      Direct, by a notification that you add; SNS, from TopicArn; or EventBridge.
    AllowedValues: [NewBucket, Direct, SNS, EventBridge]
    Default: NewBucket
  TopicArn:
    Type: String
    Description: With Events=SNS, the topic to which the bucket sends its events.
    AllowedPattern: "(arn:[a-z-]+:sns:.+)?"
    Default: ""
  Prefix:
    Type: String
    Description: The only folder that Penstock may read, such as exports/. Empty for the whole bucket.
    AllowedPattern: "([A-Za-z0-9._-]+/)*"
    ConstraintDescription: must end with a slash, and hold only letters, digits, dots, dashes and underscores
    Default: ""
  KmsKeyArn:
    Type: String
    Description: The key of the files, if they are under SSE-KMS with a key of your own.
    AllowedPattern: "(arn:[a-z-]+:kms:.+:key/.+)?"
    Default: ""
  AllowDelete:
    Type: String
    Description: Whether Penstock may delete landed files, as PURGE and REMOVE do.
    AllowedValues: ["false", "true"]
    Default: "false"
  StageRoleArns:
    Type: CommaDelimitedList
    Description: The roles that Penstock may assume, as storage integrations and AWS_ROLE name them.
    AllowedPattern: "(arn:[a-z-]+:iam::.+:role/.+)?"
    Default: ""
  AlertQueueArn:
    Type: String
    Description: The SQS queue of an error integration.
    AllowedPattern: "(arn:[a-z-]+:sqs:.+)?"
    Default: ""
  WarehouseBucketName:
    Type: String
    Description: For a cluster, a bucket to create for its tables.
    AllowedPattern: "([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])?"
    Default: ""
  RunsOn:
    Type: String
    Description: >-
      Who may assume the role. Account means this account's users and roles whose own policies allow it.
      EKS means EKS Pod Identity.
    AllowedValues: [Account, EC2, ECS, EKS]
    Default: Account
  AlarmTopicArn:
    Type: String
    Description: An SNS topic to tell when events reach the dead-letter queue.
    AllowedPattern: "(arn:[a-z-]+:sns:.+)?"
    Default: ""

Rules:
  SnsNeedsATopic:
    RuleCondition: !Equals [!Ref Events, SNS]
    Assertions:
      - Assert: !Not [!Equals [!Ref TopicArn, ""]]
        AssertDescription: Events=SNS needs TopicArn.
  ATopicNeedsSns:
    RuleCondition: !Not [!Equals [!Ref Events, SNS]]
    Assertions:
      - Assert: !Equals [!Ref TopicArn, ""]
        AssertDescription: TopicArn is only for Events=SNS.

Mappings:
  Senders:
    NewBucket: {Service: s3.amazonaws.com}
    Direct: {Service: s3.amazonaws.com}
    SNS: {Service: sns.amazonaws.com}
    EventBridge: {Service: events.amazonaws.com}

Conditions:
  CreatesBucket: !Equals [!Ref Events, NewBucket]
  BySns: !Equals [!Ref Events, SNS]
  ByEventBridge: !Equals [!Ref Events, EventBridge]
  ByRelay: !Or [!Condition BySns, !Condition ByEventBridge]
  HasPrefix: !Not [!Equals [!Ref Prefix, ""]]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  MayDelete: !Equals [!Ref AllowDelete, "true"]
  HasStageRoles: !Not [!Equals [!Join ["", !Ref StageRoleArns], ""]]
  HasAlertQueue: !Not [!Equals [!Ref AlertQueueArn, ""]]
  HasWarehouse: !Not [!Equals [!Ref WarehouseBucketName, ""]]
  HasAlarmTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  OnEc2: !Equals [!Ref RunsOn, EC2]
  OnEcs: !Equals [!Ref RunsOn, ECS]
  OnEks: !Equals [!Ref RunsOn, EKS]

Resources:
  Queue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      # A week, and two for dead letters, since a message keeps its age when it moves there.
      MessageRetentionPeriod: 604800
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        # Penstock acknowledges even what it cannot read, so a message returns only when a node stops or dies.
        maxReceiveCount: 20

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    DeletionPolicy: Delete
    UpdateReplacePolicy: Delete
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  QueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref Queue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: !FindInMap [Senders, !Ref Events, Service]}
            Action: sqs:SendMessage
            Resource: !GetAtt Queue.Arn
            Condition: !If
              - ByRelay
              - ArnEquals:
                  aws:SourceArn: !If [ByEventBridge, !GetAtt Rule.Arn, !Ref TopicArn]
              # A bucket's ARN names no account, and a deleted bucket's name may be taken by anyone.
              - ArnEquals:
                  aws:SourceArn: !Sub arn:${AWS::Partition}:s3:::${BucketName}
                StringEquals:
                  aws:SourceAccount: !Ref AWS::AccountId

  # SNS and EventBridge put here what they cannot deliver.
  DeadLetterQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: ByRelay
    Properties:
      Queues: [!Ref DeadLetterQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: !FindInMap [Senders, !Ref Events, Service]}
            Action: sqs:SendMessage
            Resource: !GetAtt DeadLetterQueue.Arn
            Condition:
              ArnEquals:
                aws:SourceArn: !If [ByEventBridge, !GetAtt Rule.Arn, !Ref TopicArn]

  DeadLetterAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Events did not reach Penstock. Its sweep still finds their files. See docs/how-to/load-from-s3.md.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions:
        - {Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName}
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: !If [HasAlarmTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  Bucket:
    Type: AWS::S3::Bucket
    Condition: CreatesBucket
    # S3 sends a test event as the notification is set, and fails if the queue refuses it.
    DependsOn: QueuePolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref BucketName
      NotificationConfiguration:
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt Queue.Arn
            Filter: !If [HasPrefix, {S3Key: {Rules: [{Name: prefix, Value: !Ref Prefix}]}}, !Ref AWS::NoValue]
          - Event: s3:ObjectRestore:Completed
            Queue: !GetAtt Queue.Arn
            Filter: !If [HasPrefix, {S3Key: {Rules: [{Name: prefix, Value: !Ref Prefix}]}}, !Ref AWS::NoValue]

  Subscription:
    Type: AWS::SNS::Subscription
    Condition: BySns
    DependsOn: [QueuePolicy, DeadLetterQueuePolicy]
    Properties:
      TopicArn: !Ref TopicArn
      Protocol: sqs
      Endpoint: !GetAtt Queue.Arn
      RawMessageDelivery: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn

  Rule:
    Type: AWS::Events::Rule
    Condition: ByEventBridge
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Restore Completed]
        detail:
          bucket: {name: [!Ref BucketName]}
          object: !If [HasPrefix, {key: [{prefix: !Ref Prefix}]}, !Ref AWS::NoValue]
      Targets:
        - Id: penstock
          Arn: !GetAtt Queue.Arn
          DeadLetterConfig: {Arn: !GetAtt DeadLetterQueue.Arn}

  Warehouse:
    Type: AWS::S3::Bucket
    Condition: HasWarehouse
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Ref WarehouseBucketName
      LifecycleConfiguration:
        Rules:
          # A node that dies while it writes leaves parts that no listing shows.
          - Status: Enabled
            AbortIncompleteMultipartUpload: {DaysAfterInitiation: 2}

  Policy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What Penstock needs to read the queue and load the files.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: ReadEvents
            Effect: Allow
            Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
            Resource: !GetAtt Queue.Arn
          # With no condition on the prefix, since this right also tells a missing file from a denied one.
          - Sid: ListFiles
            Effect: Allow
            Action: s3:ListBucket
            Resource: !Sub arn:${AWS::Partition}:s3:::${BucketName}
          - Sid: UseFiles
            Effect: Allow
            Action: !If [MayDelete, [s3:GetObject, s3:DeleteObject], s3:GetObject]
            Resource: !Sub arn:${AWS::Partition}:s3:::${BucketName}/${Prefix}*
          - !If
            - HasKey
            - Sid: DecryptFiles
              Effect: Allow
              Action: kms:Decrypt
              Resource: !Ref KmsKeyArn
              Condition:
                StringEquals:
                  kms:ViaService: !Sub s3.${AWS::Region}.amazonaws.com
            - !Ref AWS::NoValue
          # A session from EKS Pod Identity has tags that pass on to the next role, which takes sts:TagSession.
          - !If
            - HasStageRoles
            - Sid: AssumeStageRoles
              Effect: Allow
              Action: [sts:AssumeRole, sts:TagSession]
              Resource: !Ref StageRoleArns
            - !Ref AWS::NoValue
          - !If
            - HasAlertQueue
            - Sid: SendAlerts
              Effect: Allow
              Action: sqs:SendMessage
              Resource: !Ref AlertQueueArn
            - !Ref AWS::NoValue
          - !If
            - HasWarehouse
            - Sid: KeepTables
              Effect: Allow
              Action: [s3:ListBucket, s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
              Resource: [!GetAtt Warehouse.Arn, !Sub "${Warehouse.Arn}/*"]
            - !Ref AWS::NoValue

  Role:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref Policy]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [sts:AssumeRole, sts:TagSession]
            Principal: !If
              - OnEc2
              - Service: ec2.amazonaws.com
              - !If
                - OnEcs
                - Service: ecs-tasks.amazonaws.com
                - !If
                  - OnEks
                  - Service: pods.eks.amazonaws.com
                  - AWS: !Sub arn:${AWS::Partition}:iam::${AWS::AccountId}:root

  InstanceProfile:
    Type: AWS::IAM::InstanceProfile
    Condition: OnEc2
    Properties:
      Roles: [!Ref Role]

Outputs:
  QueueUrl:
    Description: The listener's queue-url.
    Value: !Ref Queue
  QueueArn:
    Description: Where a notification that you add sends its events.
    Value: !GetAtt Queue.Arn
  DeadLetterQueueArn:
    Value: !GetAtt DeadLetterQueue.Arn
  StageUrl:
    Description: The stage's URL.
    Value: !Sub s3://${BucketName}/${Prefix}
  WarehouseUrl:
    Condition: HasWarehouse
    Description: The config's warehouse.url.
    Value: !Sub s3://${Warehouse}/penstock/
  RoleArn:
    Value: !GetAtt Role.Arn
  PolicyArn:
    Description: The role's rights, to attach to an identity of your own.
    Value: !Ref Policy
  InstanceProfileName:
    Condition: OnEc2
    Value: !Ref InstanceProfile
